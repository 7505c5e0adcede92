package dev.tapline.files;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.tapline.data.Type;
import dev.tapline.files.internal.format.ColumnNaming;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SnakeCaseTest extends FolderFixture {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
                    Customer Email | customer_email
                    customerEmail  | customer_email
                    Body Mass (g)  | body_mass_g
                    HTTPStatus     | http_status
                    userIDs        | user_ids
                    line2Total     | line2_total
                    B2B            | b2b
                    P&L %          | p_l
                    Owner's Name   | owners_name
                    (caféName)     | cafe_name
                    _id            | _id
                    """)
    void splitsWordsAndLeavesItsOwnNamesAlone(String header, String name) {
        assertThat(ColumnNaming.SNAKE_CASE.of(header)).isEqualTo(name);
        assertThat(ColumnNaming.SNAKE_CASE.of(name)).isEqualTo(name);
    }

    @Test
    void namesThatCollideAreNumberedAndSettingsTakeEitherSpelling() {
        write("a.csv", "Customer Email,customerEmail,%,Body Mass (g)\na,b,c,1\n");

        sync(table -> table.snakeCaseColumnNames().columnType("Body Mass (g)", Type.TEXT))
                .run();

        assertThat(rows())
                .containsExactly(
                        "{\"customer_email\":\"a\",\"customer_email_2\":\"b\",\"column_3\":\"c\",\"body_mass_g\":\"1\"}");
    }

    @ParameterizedTest
    @CsvSource({"unitPrice,unitprice,unit_price", "Mass (g),mass_g_,mass_g", "P&L,pl,p_l"})
    void aTypeDeclaredUnderTheOldNameStopsTheRun(String header, String old, String name) {
        write("a.csv", "id," + header + "\n1,1.50\n");
        sync(table -> table.columnType(old, Type.TEXT)).run();
        write("b.csv", "id," + header + "\n2,2.50\n");

        assertThatThrownBy(sync(table -> table.snakeCaseColumnNames().columnType(old, Type.TEXT))::run)
                .hasMessageContainingAll("b.csv", "Declare the type of \"" + name + "\"");

        sync(table -> table.snakeCaseColumnNames().columnType(name, Type.TEXT)).run();
        assertThat(rows()).hasSize(2).last().asString().contains("\"" + name + "\":\"2.50\"");
    }

    @Test
    void aColumnSeenBesideADeclaredOneIsAnotherColumn() {
        write("a.csv", "ab,a_b\n1,2\n");
        write("b.csv", "a_b\n3\n");

        sync(table -> table.columnType("ab", Type.TEXT)).run();

        assertThat(column("a_b")).containsExactly(2L, 3L);
    }

    @Test
    void isNotTheDefault() {
        write("a.csv", "customerEmail,Body Mass (g)\na,1\n");

        sync().run();

        assertThat(rows()).containsExactly("{\"customeremail\":\"a\",\"body_mass_g_\":1}");
    }
}
