"""What the scripts that drive a lab cluster share."""
