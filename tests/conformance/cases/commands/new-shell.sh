"$DATA/../sample.sh" shell
