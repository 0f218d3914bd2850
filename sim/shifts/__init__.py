"""Ways the test can differ from training, and a report card of how an agent takes them."""
