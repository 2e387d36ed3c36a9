package com.licel.jcardsim.remote;

import com.licel.jcardsim.base.Simulator;
import java.io.BufferedOutputStream;
import java.io.DataInputStream;
import java.io.DataOutputStream;
import java.io.EOFException;
import java.io.IOException;
import java.net.Socket;
import java.util.logging.Logger;

/** Puts a simulator in the virtual PC/SC reader of vsmartcard, vpcd. It only connects, and listens on no port. */
public class VSmartCard {
  /** A message of one byte is this request, or else one to switch the power or to reset. */
  private static final int GET_ATR = 4;

  /** Suites reach it by reflection, under this name, to install their applets. */
  final Simulator sim = new Simulator();

  /** Connects to vpcd, and serves it on a thread of its own until it hangs up. */
  public VSmartCard(String host, int port) throws IOException {
    Socket socket = new Socket(host, port);
    socket.setTcpNoDelay(true);
    new Thread(() -> serve(socket), "VSmartCard").start();
  }

  /** Each message has its length before it, in two bytes. */
  private void serve(Socket socket) {
    try (DataInputStream input = new DataInputStream(socket.getInputStream());
         DataOutputStream output = new DataOutputStream(new BufferedOutputStream(socket.getOutputStream()))) {
      while (true) {
        byte[] request = new byte[input.readUnsignedShort()];
        input.readFully(request);
        if (request.length == 1 && request[0] != GET_ATR) {
          sim.reset();
          continue;
        }
        byte[] reply = request.length == 1 ? sim.getATR() : sim.transmitCommand(request);
        output.writeShort(reply.length);
        output.write(reply);
        output.flush();
      }
    } catch (EOFException hungUp) {
      // That is how it ends.
    } catch (IOException error) {
      Logger.getLogger("tessera").warning("the connection to vpcd has ended: " + error);
    }
  }
}
