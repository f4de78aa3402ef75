"""What every app's views share, and that belongs to none of them."""
