"""The methods that VAHL is compared with, and the controls."""
