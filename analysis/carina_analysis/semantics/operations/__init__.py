"""Operations on values alone. They report nothing, so `resolve` can run them again later."""
