//! What `Engine::Auto` chooses. It counts work and reads no clock, so these are exact.
