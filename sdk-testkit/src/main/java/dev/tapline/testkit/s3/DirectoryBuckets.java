package dev.tapline.testkit.s3;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLDecoder;
import java.util.List;
import java.util.Optional;
import org.apache.hc.core5.http.ClassicHttpResponse;
import org.apache.hc.core5.http.HttpRequest;

/** A bucket whose name ends in {@code --x-s3} lists only whole folders. Its sessions and signatures are not served. */
final class DirectoryBuckets {
    private DirectoryBuckets() {}

    /** Returns nothing for a request that the store answers as for any bucket. */
    static Optional<ClassicHttpResponse> answer(HttpRequest request) {
        S3Call call = S3Call.of(request);
        if (call.action() != S3Call.Action.LIST || !call.bucket().endsWith("--x-s3")) {
            return Optional.empty();
        }
        List<String> query =
                List.of(request.getPath().replaceFirst("[^?]*\\??", "").split("&"));
        return query.stream()
                .map(field -> URLDecoder.decode(field, UTF_8))
                .filter(field -> field.startsWith("prefix=") && !field.equals("prefix=") && !field.endsWith("/"))
                .findFirst()
                .map(field -> Exchange.xml(
                        400, "<Error><Code>InvalidRequest</Code><Message>A prefix must end in /</Message></Error>"));
    }
}
