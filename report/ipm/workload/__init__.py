"""All of a centre's jobs, in a store of Parquet files."""
