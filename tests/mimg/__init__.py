"""What the tests of libmimg and the mimg program share."""
