<?xml version="1.0" encoding="utf-8"?>
<feed xmlns="http://www.w3.org/2005/Atom" xmlns:dc="http://purl.org/dc/terms/" xmlns:opensearch="http://a9.com/-/spec/opensearch/1.1/">
  <id>{{ address.remove_query_params("page") }}</id>
  <title>{{ title }}</title>
  <updated>{{ updated|iso }}</updated>
  <author><name>Serialist</name></author>
  <link rel="self" href="{{ address }}" type="{{ kind }}"/>
  <link rel="start" href="{{ root }}/opds" type="{{ navigation }}"/>
  <link rel="search" href="{{ root }}/opds/search.xml" type="application/opensearchdescription+xml"/>
{% block entries %}{% endblock %}
</feed>
