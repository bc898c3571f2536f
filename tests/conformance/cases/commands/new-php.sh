"$DATA/../sample.sh" php
