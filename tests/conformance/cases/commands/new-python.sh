# It runs python3.
"$DATA/../sample.sh" python
