{{ basket_sql.distribution(
    ref('customers'), segment='segment', attributes=['age'], bins={'age': [25, 35, 50, 65]}
) }}
