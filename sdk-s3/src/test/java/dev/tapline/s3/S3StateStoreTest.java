package dev.tapline.s3;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.StateStores;
import dev.tapline.data.ConfigException;
import dev.tapline.data.TransientException;
import dev.tapline.lookup.Providers;
import dev.tapline.state.SavedState;
import dev.tapline.state.State;
import dev.tapline.state.StateStore;
import dev.tapline.testkit.contract.StateStoreContract;
import dev.tapline.testkit.s3.LocalS3;
import dev.tapline.testkit.s3.S3Call;
import dev.tapline.testkit.s3.S3Fault;
import java.net.URI;
import java.util.Map;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class S3StateStoreTest extends StateStoreContract {
    @RegisterExtension
    static final LocalS3 s3 = LocalS3.start();

    private static final SavedState FIRST = SavedState.NONE.next("a", State.EMPTY, Optional.empty());
    private static final SavedState SECOND = FIRST.next("a", State.EMPTY, Optional.empty());

    private final String bucket = s3.createBucket();
    private final Queue<S3StateStore> opened = new ConcurrentLinkedQueue<>();

    @Override
    protected StateStore store() {
        Map<String, Object> settings = s3.settings();
        settings.put("path", "s3://" + bucket + "/state.json");
        S3StateStore store = StateStores.s3(S3StateConfig.fromMap(settings));
        opened.add(store);
        return store;
    }

    @AfterEach
    void close() {
        s3.clearFaults();
        opened.forEach(S3StateStore::close);
    }

    @Test
    void takesOverAnotherToolsStateAndRefusesADamagedOne() {
        s3.put(bucket, "state.json", "{\"bookmarks\": {\"t\": {\"n\": 1}}}");
        assertThat(store().load().state().bookmark("t")).hasToString("{\"n\":1}");
        assertThat(store().compareAndSet(FIRST)).isTrue();

        s3.put(bucket, "state.json", "");
        assertThatThrownBy(store()::load).hasMessageContainingAll("state.json", "start over");
    }

    @Test
    void aReplyThatIsCutShortIsNotTakenForDamage() {
        store().compareAndSet(FIRST);
        s3.inject(S3Fault.cutReply(10));

        assertThat(store().load()).isEqualTo(FIRST);
    }

    @Test
    void aSaveWhoseReplyIsLostIsKnownToHaveLanded() {
        StateStore store = store();
        store.compareAndSet(FIRST);
        s3.inject(S3Fault.loseReply().on(S3Call.Action.PUT));

        assertThat(store.compareAndSet(SECOND)).isTrue();
        assertThat(store.load()).isEqualTo(SECOND);
    }

    @Test
    void aSaveThatIsOvertakenAfterItsReplyIsLostIsNotSaidToHaveFailed() {
        StateStore store = store();
        store.compareAndSet(FIRST);
        String third = SECOND.next("b", State.EMPTY, Optional.empty()).toJson().toString();
        s3.inject(S3Fault.statusAfterEffect(500).on(S3Call.Action.PUT));
        s3.inject(S3Fault.first(() -> s3.put(bucket, "state.json", third))
                .on(S3Call.Action.PUT)
                .after(1));

        assertThatThrownBy(() -> store.compareAndSet(SECOND))
                .isInstanceOf(TransientException.class)
                .hasMessageContaining("Cannot tell");
    }

    @Test
    void aConflictPassesAndADeniedReadIsNoFirstRun() {
        s3.inject(S3Fault.status(409).on(S3Call.Action.PUT));
        assertThatThrownBy(() -> store().compareAndSet(FIRST)).isInstanceOf(TransientException.class);

        s3.inject(S3Fault.status(403));
        assertThatThrownBy(store()::load).isInstanceOf(ConfigException.class).hasMessageContaining("denied");
    }

    @Test
    void refusesAServerThatIgnoresConditions() {
        s3.inject(S3Fault.status(200).on(S3Call.Action.PUT).always());

        assertThatThrownBy(() -> store().compareAndSet(FIRST)).hasMessageContaining("ignores If-Match");
    }

    @Test
    void refusesSuchAServerWhenThereIsAStateAlready() {
        store().compareAndSet(FIRST);
        s3.inject(S3Fault.status(200).on(S3Call.Action.PUT));

        assertThatThrownBy(() -> store().compareAndSet(SECOND)).hasMessageContaining("ignores If-Match");
    }

    @Test
    void takesAServerThatIgnoresIfMatchOnlyOnAMissingKeyAsMinioDid() {
        s3.inject(S3Fault.status(200)
                .on(S3Call.Action.PUT)
                .when(call -> call.headers().containsKey("if-match")
                        && s3.keys(bucket, call.key()).isEmpty())
                .always());
        StateStore store = store();

        assertThat(store.compareAndSet(FIRST)).isTrue();
        assertThat(store.compareAndSet(SECOND)).isTrue();
        assertThat(store.load()).isEqualTo(SECOND);
    }

    @Test
    void theSameBucketOnAnotherServerIsAnotherLocation() {
        Map<String, Object> settings = s3.settings();
        String server = URI.create(settings.get("aws_endpoint_url").toString()).getAuthority();
        settings.put("path", "s3://" + bucket + "/state.json");
        settings.remove("aws_endpoint_url");

        assertThat(store().location()).isEqualTo("s3://" + bucket + "/state.json at " + server);
        try (S3StateStore onAws = StateStores.s3(S3StateConfig.fromMap(settings))) {
            assertThat(onAws.location()).isEqualTo("s3://" + bucket + "/state.json");
        }
    }

    @Test
    void isFoundByName() {
        assertThat(Providers.stateStores()
                        .named("s3")
                        .settingsSchema()
                        .get("required")
                        .asTexts())
                .containsExactly("path");
    }

    @Test
    void needsAnObjectAndNotAFolder() {
        assertThatThrownBy(S3StateConfig.builder().location("s3://bucket/state/")::build)
                .hasMessageContaining("path must be an object");
        assertThatThrownBy(S3StateConfig.builder()::build).hasMessageContaining("path is required");
    }
}
