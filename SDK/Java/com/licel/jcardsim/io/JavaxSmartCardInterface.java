package com.licel.jcardsim.io;

import com.licel.jcardsim.base.Simulator;
import com.licel.jcardsim.base.SimulatorRuntime;
import java.util.Properties;
import javax.smartcardio.CommandAPDU;
import javax.smartcardio.ResponseAPDU;

/** A simulator that takes the APDU classes of {@code javax.smartcardio} too. */
public class JavaxSmartCardInterface extends Simulator {
  /** A card of its own. */
  public JavaxSmartCardInterface() {}

  /** It empties the runtime's card. */
  public JavaxSmartCardInterface(SimulatorRuntime runtime) {
    super(runtime);
  }

  JavaxSmartCardInterface(Properties properties) {
    super(new SimulatorRuntime(), properties);
  }

  /** It never sends GET RESPONSE. */
  public ResponseAPDU transmitCommand(CommandAPDU commandApdu) {
    return new ResponseAPDU(transmitCommand(commandApdu.getBytes()));
  }
}
