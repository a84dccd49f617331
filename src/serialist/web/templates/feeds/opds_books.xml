{% extends "feeds/opds_base.xml" %}
{% block entries %}
  <link rel="up" href="{{ root }}/opds" type="{{ navigation }}"/>
  {% for relation, page in [("first", 1), ("previous", paging.number - 1), ("next", paging.number + 1), ("last", paging.last)] if 1 <= page <= paging.last %}
  <link rel="{{ relation }}" href="{{ root }}{{ paging.link(page) }}" type="{{ kind }}"/>
  {% endfor %}
  <opensearch:totalResults>{{ total }}</opensearch:totalResults>
  <opensearch:itemsPerPage>{{ paging.size }}</opensearch:itemsPerPage>
  <opensearch:startIndex>{{ paging.offset + 1 }}</opensearch:startIndex>
  {% for entry in entries %}
  {% set work = entry.work %}
  {% set path = root ~ "/opds/works/" ~ work.id %}
  {% set edition = (work.changed_at * 1000)|int ~ '-' ~ entry.chapters %}
  <entry>
    <id>urn:serialist:work:{{ work.id }}</id>
    <title type="text">{{ work.title }}</title>
    <updated>{{ work.changed_at|iso }}</updated>
    {% if work.author %}<author><name>{{ work.author }}</name></author>{% endif %}
    {% if work.language %}<dc:language>{{ work.language }}</dc:language>{% endif %}
    {% for tag in work.facts.tags %}<category term="{{ tag }}" label="{{ tag }}"/>{% endfor %}
    {% if work.facts.published %}<dc:issued>{{ work.facts.published }}</dc:issued>{% endif %}
    <summary type="text">{{ entry.chapters|counted("chapter") }}, {{ entry.unread|number }} unread.
      {%- for fact in work.facts|fact_line %} {{ fact }}.{% endfor %} {{ work.description or "" }}</summary>
    <link rel="alternate" href="{{ root }}/works/{{ work.id }}" type="text/html"/>
    <link rel="http://opds-spec.org/image" href="{{ path }}/cover" type="image/jpeg"/>
    <link rel="http://opds-spec.org/image/thumbnail" href="{{ path }}/cover" type="image/jpeg"/>
    <link rel="http://opds-spec.org/acquisition" href="{{ path }}/{{ edition }}/book.epub" type="application/epub+zip"/>
    {% if work.is_comic %}
    <link rel="http://opds-spec.org/acquisition" href="{{ path }}/{{ edition }}/book.cbz" type="application/vnd.comicbook+zip"/>
    {% endif %}
  </entry>
  {% endfor %}
{% endblock %}
