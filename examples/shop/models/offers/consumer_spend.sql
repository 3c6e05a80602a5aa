{{ basket_sql.spend(ref('portfolio'), ref('profile'), ref('transcript'), columns=var('offer_columns')) }}
