# It runs g++ as the compiler.
"$DATA/../sample.sh" cpp
