"""A grammar of queries whose rows SQL fixes: none depends on a tie, on the order of rows, or on a sum's last digit.

`values` makes expressions over one row, `aggregates` over groups and windows, and `queries` whole statements.
"""
