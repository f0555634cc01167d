"""The coverage problem of Le, Young and Hristidis: select the candidates that best cover (concept, sentiment) pairs."""
