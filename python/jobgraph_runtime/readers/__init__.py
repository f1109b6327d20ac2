"""Sources. Each reader gives a DataFrame whose values are the data's own, or says why it cannot."""
