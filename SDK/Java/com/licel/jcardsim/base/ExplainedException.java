package com.licel.jcardsim.base;

import javacard.framework.SystemException;

/** The exception that suites expect of jCardSim, with the words that Java Card's own lacks. */
final class ExplainedException extends SystemException {
  private static final long serialVersionUID = 1L;

  private final String message;

  ExplainedException(short reason, String message, Throwable cause) {
    super(reason);
    this.message = message;
    initCause(cause);
  }

  @Override
  public String getMessage() {
    return message;
  }
}
