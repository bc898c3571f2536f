has_example() {
  "$@" --help >help || echo "$* --help failed"
  grep -A1 '^Example:' help | grep -q "^  $*" || echo "$* --help has no example"
}
for door in hadoop hdfs mapred yarn; do
  has_example $door
  for command in $(sed -n '/^Commands:/,/^$/s/^  \([a-z]*\) .*/\1/p' help); do
    has_example $door "$command"
  done
done
yarn app --help
