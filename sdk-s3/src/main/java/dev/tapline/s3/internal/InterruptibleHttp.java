package dev.tapline.s3.internal;

import java.io.IOException;
import software.amazon.awssdk.http.ExecutableHttpRequest;
import software.amazon.awssdk.http.HttpExecuteRequest;
import software.amazon.awssdk.http.HttpExecuteResponse;
import software.amazon.awssdk.http.SdkHttpClient;

/** An HTTP client whose requests end when the waiting thread is interrupted. */
record InterruptibleHttp(SdkHttpClient client) implements SdkHttpClient {
    @Override
    public ExecutableHttpRequest prepareRequest(HttpExecuteRequest request) {
        return new Call(client, request);
    }

    @Override
    public String clientName() {
        return client.clientName();
    }

    @Override
    public void close() {
        client.close();
    }

    private static final class Call implements ExecutableHttpRequest {
        private final Interruptible wait = new Interruptible(this);
        private final ExecutableHttpRequest prepared;

        Call(SdkHttpClient client, HttpExecuteRequest request) {
            HttpExecuteRequest.Builder watched = HttpExecuteRequest.builder().request(request.httpRequest());
            request.metricCollector().ifPresent(watched::metricCollector);
            request.contentStreamProvider()
                    .ifPresent(body -> watched.contentStreamProvider(() -> wait.surviving(body.newStream())));
            this.prepared = client.prepareRequest(watched.build());
        }

        @Override
        public HttpExecuteResponse call() throws IOException {
            return wait.await(prepared::call);
        }

        @Override
        public void abort() {
            prepared.abort();
        }
    }
}
