{# Files as relations, in DuckDB. Nothing is left for its sniffers to guess from a sample. #}

{% macro _file_list(paths) -%}
  [{% for path in paths %}{{ basket_sql._literal(path) }}{{ ', ' if not loop.last }}{% endfor %}]
{%- endmacro %}


{% macro _column_types(types) -%}
  { {%- for name, type in types.items() %}{{ basket_sql._literal(name) }}: {{ basket_sql._literal(type) }}{{ ', ' if not loop.last }}{% endfor -%} }
{%- endmacro %}


{# Text that looks alike is alike: trimmed, and in one Unicode form. #}
{% macro _tidied(text) -%}
  case
    when strlen({{ text }}) = length({{ text }}) and {{ text }} >= '!' and {{ text }}[-1] >= '!' then {{ text }}
    else nfc_normalize({{ basket_sql._trimmed(text) }})
  end
{%- endmacro %}


{#
  The rows below a header, as tidied text. Empty rows, lines of dashes and repeats of the header are
  left out. Most rows show by their first character that they are none of these.
#}
{% macro _delimited_rows(paths, names, delimiter, skip, header) %}
  {% set cells = [] %}
  {% for name in names %}
    {% do cells.append(basket_sql._quote(name)) %}
  {% endfor %}
  {% set initial = (header or [''])[0][:1] %}
select
  {%- for cell in cells %}
  {{ basket_sql._tidied(cell) }} as {{ cell }}{{ ',' if not loop.last }}
  {%- endfor %}
from read_csv(
  {{ basket_sql._file_list(paths) }},
  columns = {{ basket_sql._column_types({}.fromkeys(names, 'varchar')) }},
  delim = {{ basket_sql._literal(delimiter) }}, quote = '"', escape = '"', skip = {{ skip }},
  header = false, auto_detect = false, hive_partitioning = false
) as file
where case
    when {{ cells[0] }} between '!' and '~'
      and {{ cells[0] }}[1] not in ('-', {{ basket_sql._literal(initial.lower()) }}, {{ basket_sql._literal(initial.upper()) }})
      then true
    {%- if header %}
    when {% for name in header[:3] -%}
      coalesce(lower({{ basket_sql._trimmed(cells[loop.index0]) }}), '') = lower({{ basket_sql._literal(name) }})
      {{ 'then false' if loop.last else 'and ' }}
    {%- endfor %}
    {%- endif %}
    else not regexp_full_match(concat_ws(' ', {{ cells | join(', ') }}), '[\s\pZ]*|[-+\s]*---[-+\s]*')
  end
{% endmacro %}


{# Every key of every record, with the types of their values. #}
{% macro _json_structure(paths) %}
select * from read_json(
  {{ basket_sql._file_list(paths) }},
  sample_size = -1, union_by_name = true, hive_partitioning = false,
  map_inference_threshold = -1, field_appearance_threshold = 0
)
{% endmacro %}


{% macro _json_rows(paths, types, records) %}
select
  {%- for name, type in types.items() %}
  {%- set cell = basket_sql._quote(name) %}
  {{ basket_sql._trimmed(cell) ~ ' as ' if type == 'VARCHAR' }}{{ cell }}{{ ',' if not loop.last }}
  {%- endfor %}
from read_json(
  {{ basket_sql._file_list(paths) }},
  columns = {{ basket_sql._column_types(types) }},
  records = {{ records | lower }}, format = 'auto', hive_partitioning = false
)
{% endmacro %}


{# In a set of files, folders such as store=001 give columns, as text. #}
{% macro _parquet_rows(paths) -%}
  read_parquet({{ basket_sql._file_list(paths) }}, {{
    'union_by_name = true, hive_types_autocast = false' if paths | length > 1 else 'hive_partitioning = false'
  }})
{%- endmacro %}
