{# Input that would give wrong figures is refused, where the plan can look at the data. #}

{% macro _check_offer_lists(plan, offers, consumers) %}
  {% set faults %}
    select 'The portfolio lists the offer ', min({{ basket_sql._text('offer_id') }}),
      ' more than once, with different terms. Keep one row an offer.'
    from {{ offers }} group by offer_id having count(*) > 1
    union all
    select 'The profile lists the consumer ', {{ basket_sql._text('consumer_id') }},
      ' more than once, with different details. Keep one row a consumer.'
    from {{ consumers }} group by consumer_id having count(*) > 1
    union all
    select 'The coupon ', {{ basket_sql._text('offer_id') }},
      ' needs a duration above 0 days and a difficulty of 0 or more. Mend it in the portfolio.'
    from {{ offers }} where is_coupon and not coalesce(duration > 0 and difficulty >= 0, false)
    union all
    select 'The portfolio has no coupon', '', ': it is empty, or every offer is informational.'
    from {{ offers }} having count(*) filter (where is_coupon) = 0
    union all
    select 'The profile has no consumer', '', '. It needs a row for each.'
    from {{ consumers }} having count(*) = 0
    limit 1
  {% endset %}
  {% for fault in basket_sql._fetch(plan, faults) or [] %}
    {% do exceptions.raise_compiler_error(fault | join) %}
  {% endfor %}
{% endmacro %}


{% macro _check_offer_log(plan, data, lines) %}
  {% set figures %}
    select first_day, last_day, purchases + refunds, receipts, views, completions, events,
      dropped_unknown_event, dropped_unknown_consumer, dropped_unknown_offer, dropped_no_amount
    from {{ data.period }} as period cross join {{ data.audit }} as audit
  {% endset %}
  {% for first_day, last_day, transactions, receipts, views, completions, events,
      odd_events, odd_consumers, odd_offers, no_amounts in basket_sql._fetch(plan, figures) or [] %}
    {% set offer_events = receipts + views + completions %}
    {% if odd_events %}
      {% do basket_sql._check_event_names(plan, data.settings, lines) %}
    {% endif %}
    {% if not events %}
      {% set fault = 'The transcript has no events.' %}
    {% elif first_day is none or last_day is none %}
      {% set fault = "No event has a time. Name its column, as in columns={'time': 'created_at'}." %}
    {% elif first_day > last_day %}
      {% set fault = 'The period ends before it starts. Check start= and end= against the log.' %}
    {% elif last_day > 36525 and not data.settings.dated %}
      {% set fault = 'Read as ' ~ data.settings.time_unit ~ ", the log's time runs past 100 years.
        Set time_unit to what it holds, such as 'seconds', or 'timestamp' for 20250131." %}
    {% elif last_day - first_day > 36525 %}
      {% set fault = 'The log spans more than 100 years. Set start= and end= to leave out stray times.' %}
    {% elif odd_consumers and not transactions + offer_events %}
      {% set fault = "No event names a consumer of the profile. Check that both tables use the same
        ids, and name their columns with columns={'consumer_id': 'NAME'}." %}
    {% elif odd_offers and not offer_events %}
      {% set fault = "No event names an offer of the portfolio. Check that both tables use the same
        ids, and name their columns with columns={'offer_id': 'NAME'}." %}
    {% elif no_amounts and not transactions %}
      {% set fault = "No transaction has an amount. Name its column, as in columns={'amount': 'total'}." %}
    {% elif not transactions + offer_events %}
      {% set fault = "No usable event lies in the period. Check start= and end=, which are on the
        log's clock, and complete_only." %}
    {% endif %}
    {% if fault is defined %}
      {% do exceptions.raise_compiler_error(fault) %}
    {% endif %}
  {% endfor %}
{% endmacro %}


{# A kind of event that never occurs, beside names that we do not know, is probably one of them. #}
{% macro _check_event_names(plan, settings, lines) %}
  {% set kinds = basket_sql._fetch(plan, 'select distinct event from ' ~ lines) | map('first') | list %}
  {% set names = basket_sql._fetch(
    plan,
    'select distinct unknown_name from ' ~ lines ~ ' where unknown_name is not null order by 1 limit 10'
  ) | map('first') | list %}
  {% for kind, listed in settings.events.items() if names and listed and kind not in kinds %}
    {% do exceptions.raise_compiler_error(
      "The transcript has no '" ~ listed[0] ~ "' event, but it has " ~ names ~ ". Say which is which,
      as in events={'" ~ kind ~ "': '" ~ names[0] ~ "'}, or events={'" ~ kind ~ "': ''} if it has none."
    ) %}
  {% endfor %}
{% endmacro %}
