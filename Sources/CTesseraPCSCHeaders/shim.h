/* This target exists for the include path that pkg-config gives the reader driver. */
