package dev.tapline.s3;

import dev.tapline.config.Settings;
import dev.tapline.data.Json;
import dev.tapline.s3.internal.S3Access;
import dev.tapline.s3.internal.S3Buckets;
import dev.tapline.s3.internal.S3Faults;
import dev.tapline.s3.internal.S3Location;
import dev.tapline.singer.BatchFiles;
import java.io.FilterInputStream;
import java.io.InputStream;
import java.time.Duration;
import java.util.Map;
import software.amazon.awssdk.core.sync.ResponseTransformer;

/** Opens the {@code s3://} files that Singer BATCH messages name. It holds a client only while a file is open. */
public final class S3BatchFiles implements BatchFiles {
    private final S3Access connection;

    private S3BatchFiles(S3Access connection) {
        this.connection = connection;
    }

    /**
     * Takes the {@code aws_} settings. With none, the AWS SDK's defaults apply. Throws {@code ConfigException} that
     * names every setting that is missing or wrong.
     */
    public static S3BatchFiles fromMap(Map<String, ?> settings) {
        return new S3BatchFiles(Settings.read("S3 connection", Json.of(settings), S3Access::read));
    }

    @Override
    public InputStream open(String url) {
        S3Location file = S3Location.parse(url);
        S3Buckets buckets = new S3Buckets(connection);
        try {
            // Without a timeout of zero, the SDK starts a thread that outlives the client.
            InputStream content = S3Faults.call(
                    "read " + file,
                    () -> buckets.client()
                            .getObject(
                                    get -> get.bucket(file.bucket()).key(file.prefix()),
                                    ResponseTransformer.toInputStream(Duration.ZERO)));
            return new FilterInputStream(content) {
                // Closing the client drops the connection, where closing the content would first read all the rest.
                @Override
                public void close() {
                    buckets.close();
                }
            };
        } catch (RuntimeException e) {
            buckets.close();
            throw e;
        }
    }
}
