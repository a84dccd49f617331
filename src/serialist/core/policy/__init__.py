"""What a tenant may spend and hold: documents, revisions, their transitions, the fence and admission."""
