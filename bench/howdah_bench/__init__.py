"""Races Howdah against its peers and checks that all give the same answer.

`races` is the table to extend. It joins an input from `data`, commands from
`contenders` and a way to compare outputs from `answers`. `track` runs the
commands, and `report` judges and prints the results.
"""
