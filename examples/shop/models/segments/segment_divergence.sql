{{ basket_sql.divergence(
    ref('customers'),
    segment='segment',
    attributes=['age', 'yearly_spend', 'channel', 'region'],
    bins={'age': [25, 35, 50, 65], 'yearly_spend': {'width': 500}}
) }}
