package dev.tapline.internal.sql;

import static org.assertj.core.api.Assertions.assertThat;

import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TransientErrorsTest {
    @ParameterizedTest
    @CsvSource({
        "53300, too many connections, true",
        "57P01, terminating connection, true",
        "57P05, idle-session timeout, true",
        "XX000, ERROR: 1018, true",
        "57P04, the database was dropped, false",
        "23505, duplicate key value, false",
        "XX000, ERROR: 10230, false",
        ", no state, false"
    })
    void onlyWhatAnotherAttemptMayNotMeetIsTransient(String state, String message, boolean expected) {
        assertThat(TransientErrors.includes(new SQLException(message, state))).isEqualTo(expected);
    }
}
