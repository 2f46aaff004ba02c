"""Tables of any columns: CSV, TSV, Excel, Parquet, JSON arrays and JSON Lines."""
