"""How the tests open fixtures/campaign.csv."""

DESIGN = {"treatment": "mailing", "control": "none", "outcome": "spend"}
COSTS = {"catalogue": 1, "voucher": 0.5}
FEATURES = ["age", "channel", "member", "joined"]
PRICED = {"id": "customer_id", "features": FEATURES, "margin": 0.5, "cost": COSTS}
