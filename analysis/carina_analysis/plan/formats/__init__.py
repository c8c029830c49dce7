"""A finished plan as JSON, text, Markdown or Mermaid. They read nothing but the plan."""
