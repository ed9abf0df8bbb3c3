"""What leaves the app: ranked lists, the report, the script and the saved model."""
