"""The nodes between sources and destinations that are more than one call of PySpark."""
