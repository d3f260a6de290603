# The test writes a provider block here.
