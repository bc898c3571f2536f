"$DATA/../sample.sh" java
