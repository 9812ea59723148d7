"""From the user's tables to subjects, features and views."""
