# A program on the Rust library goes where the site's files say, and is its own agent.
word_count
logged env -u HADOOP_CONF_DIR "$HARNESS" --library-program "$D/in" "$D/rust-local"
logged "$HARNESS" --library-program "$D/in" "$D/out"
on_both_nodes && echo "on both nodes"
same_as_local "$D/out" "$D/rust-local"
