# A task that lags behind its peers gets a second attempt, and only one of the two counts.
word_count
touch hold-000000_0
count
finish
ls started | grep ^000000
same_as_local
counter Maps
nothing_is_left
