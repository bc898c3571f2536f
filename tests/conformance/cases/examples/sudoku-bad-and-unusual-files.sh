# sudoku reads a file as Windows saves it, prints every solution, and names the line that makes no sense.
printf '\xef\xbb\xbf1 2 3 4\r\n3 4 1 2\r\n2 1 ? ?\r\n4 3 ? ?\r\n\r\n' >one.dta
printf '1 1 ? ?\n? ? ? ?\n? ? ? ?\n? ? ? ?' >none.dta
example sudoku one.dta none.dta
printf '? ? ? ?\n%.0s' 1 2 3 4 >open.dta
example sudoku open.dta | tail -n 2
printf '1 2 3 4\n3 4 1 2\n2 1 ? 5\n4 3 ? ?\n' >large.dta
example sudoku large.dta; said 'large.dta: line 3'
printf '1 2 3 4\n3 4 1\n2 1 ? ?\n4 3 ? ?\n' >short.dta
example sudoku short.dta; said 'short.dta: line 2'
example sudoku missing.dta; said missing.dta
