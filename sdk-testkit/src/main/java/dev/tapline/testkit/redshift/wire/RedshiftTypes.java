package dev.tapline.testkit.redshift.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.io.JsonStringEncoder;
import dev.tapline.testkit.redshift.sql.Database;
import dev.tapline.testkit.redshift.wire.MessageType.Reply;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.function.UnaryOperator;

/** Gives SUPER and VARBYTE the OIDs and text forms that they have on Redshift. See {@code types.sql}. */
record RedshiftTypes(int superOid, int varbyteOid) {
    private static final int FLOAT4 = 700;
    private static final int FLOAT8 = 701;
    private static final int REDSHIFT_SUPER = 4000;
    private static final int REDSHIFT_VARBYTE = 6551;
    private static final int BYTEA = 17;
    private static final byte JSON_MARK = 1;

    static RedshiftTypes lookUp(Database database) {
        List<String> oids = database.run("SELECT 'super'::regtype::oid, 'varbyte'::regtype::oid")
                .get(0);
        return new RedshiftTypes(Integer.parseUnsignedInt(oids.get(0)), Integer.parseUnsignedInt(oids.get(1)));
    }

    int toPostgres(int oid) {
        return switch (oid) {
            case REDSHIFT_SUPER -> superOid;
            case REDSHIFT_VARBYTE -> varbyteOid;
            default -> oid;
        };
    }

    private int toRedshift(int oid) {
        if (oid == superOid) {
            return REDSHIFT_SUPER;
        }
        return oid == varbyteOid ? REDSHIFT_VARBYTE : oid;
    }

    /** Changes the OIDs of a description in place, and returns what must be done to the rows that it describes. */
    UnaryOperator<Message> translate(Message description) {
        boolean ofRows = description.type() == Reply.ROW_DESCRIPTION;
        if (!ofRows && description.type() != Reply.PARAMETER_DESCRIPTION) {
            return UnaryOperator.identity();
        }
        var supers = new BitSet();
        var hexes = new BitSet();
        ByteBuffer buffer = description.buffer();
        int count = Message.readCount(buffer);
        for (int column = 0; column < count; column++) {
            if (ofRows) {
                Message.readString(buffer);
                skipInt32AndInt16(buffer); // table and column number
            }
            int postgresOid = buffer.getInt(buffer.position());
            // A bytea result comes from a VARBYTE function; a bytea parameter is the client's own choice.
            int oid = toRedshift(ofRows && postgresOid == BYTEA ? varbyteOid : postgresOid);
            buffer.putInt(oid);
            if (ofRows) {
                skipInt32AndInt16(buffer); // size and modifier
                boolean asText = buffer.getShort() == 0;
                supers.set(column, oid == REDSHIFT_SUPER);
                hexes.set(column, oid == REDSHIFT_VARBYTE && asText);
            }
        }
        return supers.isEmpty() && hexes.isEmpty() ? UnaryOperator.identity() : row -> rewrite(row, supers, hexes);
    }

    /** The columns of a description that has been translated. */
    static List<Database.ResultColumn> columns(Message description) {
        var columns = new ArrayList<Database.ResultColumn>();
        ByteBuffer buffer = description.buffer();
        for (int left = Message.readCount(buffer); left > 0; left--) {
            String name = Message.readString(buffer);
            skipInt32AndInt16(buffer);
            int type = buffer.getInt();
            columns.add(new Database.ResultColumn(name, type == REDSHIFT_SUPER, type == FLOAT4 || type == FLOAT8));
            skipInt32AndInt16(buffer);
            buffer.getShort();
        }
        return columns;
    }

    private static void skipInt32AndInt16(ByteBuffer buffer) {
        buffer.position(buffer.position() + Integer.BYTES + Short.BYTES);
    }

    private static Message rewrite(Message row, BitSet supers, BitSet hexes) {
        ByteBuffer buffer = row.buffer();
        int count = Message.readCount(buffer);
        Message.Builder rewritten = Message.of(Reply.DATA_ROW).int16(count);
        for (int column = 0; column < count; column++) {
            byte[] value = Message.readValue(buffer);
            if (value != null && supers.get(column)) {
                value = json(value);
            } else if (value != null && hexes.get(column)) {
                value = Arrays.copyOfRange(value, "\\x".length(), value.length);
            }
            rewritten.value(value);
        }
        return rewritten.build();
    }

    private static byte[] json(byte[] stored) {
        if (stored.length > 0 && stored[0] == JSON_MARK) {
            return Arrays.copyOfRange(stored, 1, stored.length);
        }
        char[] escaped = JsonStringEncoder.getInstance().quoteAsString(new String(stored, UTF_8));
        return ('"' + new String(escaped) + '"').getBytes(UTF_8);
    }
}
