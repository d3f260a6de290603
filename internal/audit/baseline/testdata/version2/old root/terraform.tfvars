gone = "CANARY"
