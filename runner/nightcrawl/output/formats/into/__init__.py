"""A filled copy of the user's own workbook.

Only the XML that must change is edited, and every other part of the file is copied as it is. openpyxl, which loads a
workbook and saves it again, drops its shapes, sparklines, newer conditional formats and the results of its formulas.
"""
