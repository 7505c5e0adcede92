package dev.tapline.testkit.td;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;

/**
 * A new self-signed certificate for 127.0.0.1, valid for a week.
 *
 * @param serverContext serves TLS with it
 * @param pem the certificate, for a client to trust
 * @param keyPem its private key, for a server outside this JVM
 */
public record LoopbackCertificate(SSLContext serverContext, String pem, String keyPem) {
    private static final String PASSWORD = "loopback";
    private static final String OPTIONS = "-genkeypair -alias local -keyalg EC -validity 7 -dname CN=127.0.0.1"
            + " -ext san=ip:127.0.0.1 -storepass " + PASSWORD + " -keystore";

    /** Runs the JDK's keytool, since Java has no API that signs a certificate. */
    public static LoopbackCertificate create() {
        try {
            Path folder = Files.createTempDirectory("tapline-td-");
            Path file = folder.resolve("keys.p12");
            try {
                generate(file);
                return read(KeyStore.getInstance(file.toFile(), PASSWORD.toCharArray()));
            } finally {
                Files.deleteIfExists(file);
                Files.delete(folder);
            }
        } catch (IOException | GeneralSecurityException e) {
            throw new IllegalStateException("Cannot make a certificate", e);
        }
    }

    private static void generate(Path file) throws IOException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "keytool").toString());
        command.addAll(List.of(OPTIONS.split(" ", -1)));
        command.add(file.toString());
        Process keytool = new ProcessBuilder(command).redirectErrorStream(true).start();
        keytool.getOutputStream().close();
        String output = new String(keytool.getInputStream().readAllBytes(), UTF_8);
        if (keytool.onExit().join().exitValue() != 0) {
            throw new IOException("keytool failed: " + output);
        }
    }

    private static LoopbackCertificate read(KeyStore keys) throws GeneralSecurityException {
        KeyManagerFactory managers = KeyManagerFactory.getInstance(KeyManagerFactory.getDefaultAlgorithm());
        managers.init(keys, PASSWORD.toCharArray());
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(managers.getKeyManagers(), null, null);

        return new LoopbackCertificate(
                context,
                armored("CERTIFICATE", keys.getCertificate("local").getEncoded()),
                armored(
                        "PRIVATE KEY",
                        keys.getKey("local", PASSWORD.toCharArray()).getEncoded()));
    }

    private static String armored(String label, byte[] encoded) {
        return "-----BEGIN " + label + "-----\n" + Base64.getMimeEncoder().encodeToString(encoded) + "\n-----END "
                + label + "-----\n";
    }
}
