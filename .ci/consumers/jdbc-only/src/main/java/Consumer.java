import dev.tapline.Taps;
import java.sql.SQLException;
import org.h2.jdbcx.JdbcDataSource;

public class Consumer {
    public static void main(String[] arguments) throws SQLException {
        var database = new JdbcDataSource();
        database.setURL("jdbc:h2:mem:shop");
        try (var connection = database.getConnection();
                var tap = Taps.jdbc(database)) {
            connection.createStatement().execute("CREATE TABLE items AS SELECT X AS id FROM SYSTEM_RANGE(1, 3)");
            try (var rows = Taps.rows(tap, "ITEMS")) {
                if (rows.count() != 3) {
                    throw new AssertionError("Rows went missing");
                }
            }
        }
    }
}
