package dev.tapline.excel.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.aalto.UncheckedStreamException;
import com.fasterxml.aalto.stax.InputFactoryImpl;
import com.fasterxml.aalto.stax.OutputFactoryImpl;
import dev.tapline.data.DataException;
import dev.tapline.data.internal.Limits;
import dev.tapline.internal.io.Expansion;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.HashSet;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.xml.stream.XMLInputFactory;
import javax.xml.stream.XMLOutputFactory;
import javax.xml.stream.XMLStreamConstants;
import javax.xml.stream.XMLStreamException;
import javax.xml.stream.XMLStreamReader;
import javax.xml.stream.XMLStreamWriter;
import org.apache.commons.io.input.CloseShieldInputStream;
import org.apache.commons.io.input.ProxyInputStream;
import org.apache.commons.lang3.exception.ExceptionUtils;
import org.apache.commons.lang3.math.NumberUtils;

/**
 * Copies the XML parts of one workbook, holds them to the limits, and changes what fastexcel would get wrong:
 *
 * <ul>
 *   <li>A formula's text becomes its cell's type. The library hides that type, without which an empty result cannot be
 *       told from none, nor an error from a text. It also searches all array formulas for each cell.
 *   <li>A date in ISO form becomes a text, and the namespaces of Strict Open XML the usual ones. It refuses both.
 *   <li>Phonetic guides go, which it adds to a text, as do conditional formats, which it takes for those of cells.
 * </ul>
 */
final class PartFilter {
    private static final String RELATIONSHIPS = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
    private static final Set<String> NEEDED_PARTS = Set.of(
            "Types",
            "Relationships",
            "workbook",
            "styleSheet",
            "sst",
            "worksheet",
            "chartsheet",
            "dialogsheet",
            "macrosheet");
    private static final Pattern CELL_ADDRESS = Pattern.compile("[A-Z]{1,3}\\d{1,9}");
    private static final int MOST_CELLS = 16_384;
    private static final int HEAP_BYTES_A_TEXT = 56;

    private final String name;
    private final long mostHeapBytes = Runtime.getRuntime().maxMemory() / 3;
    private final XMLInputFactory readers = new InputFactoryImpl();
    private final XMLOutputFactory writers = new OutputFactoryImpl();
    private final Matcher address = CELL_ADDRESS.matcher("");
    private final Set<String> seen = new HashSet<>();
    private final StringBuilder textNumber = new StringBuilder();
    private long sharedTexts;
    private long highestTextNumber = -1;
    /** The library keeps all but the sheets in memory. */
    private long heapBytes;

    private String cellType = "";
    private int cellsOfRow;

    PartFilter(String name) {
        this.name = name;
        readers.setProperty(XMLInputFactory.SUPPORT_DTD, false);
        readers.setProperty(XMLInputFactory.IS_SUPPORTING_EXTERNAL_ENTITIES, false);
    }

    /** Copies a part, or returns false, and writes nothing, if it has nothing to do with cells. */
    boolean copy(InputStream part, OutputStream out) throws IOException {
        RecordBytes bytes = new RecordBytes(part);
        try {
            XMLStreamReader xml = readers.createXMLStreamReader(bytes);
            while (!xml.isStartElement()) {
                xml.next();
            }
            boolean needed = NEEDED_PARTS.contains(xml.getLocalName());
            if (needed) {
                seen.add(xml.getLocalName());
                XMLStreamWriter copy = writers.createXMLStreamWriter(out, UTF_8.name());
                copyElements(xml, copy, bytes);
                copy.writeEndDocument();
                copy.close();
            }
            return needed;
        } catch (XMLStreamException | UncheckedStreamException e) {
            // The parser's own message may quote a masked value.
            Throwable cause = ExceptionUtils.getRootCause(e);
            throw cause instanceof Expansion.TooGreat limit ? limit : new IOException("its XML is malformed");
        }
    }

    /** Checks what only all the parts together show. */
    void finish() throws IOException {
        if (!seen.contains("workbook")) {
            throw new DataException(
                    "Cannot read " + name + ": it is a zip archive, but not a workbook in .xlsx format");
        } else if (highestTextNumber >= sharedTexts) {
            throw new IOException("a cell refers to a text that the workbook lacks");
        }
    }

    boolean sawStyles() {
        return seen.contains("styleSheet");
    }

    private void copyElements(XMLStreamReader xml, XMLStreamWriter copy, RecordBytes bytes)
            throws XMLStreamException, IOException {
        boolean isSheet = xml.getLocalName().endsWith("sheet");
        boolean inRecord = false;
        boolean inText = false;
        int depth = 0;
        int leftOutFrom = Integer.MAX_VALUE;
        for (int event = xml.getEventType(); ; event = xml.next()) {
            if (event == XMLStreamConstants.START_ELEMENT) {
                String element = xml.getLocalName();
                if (++depth > Limits.NESTING) {
                    throw new IOException("its XML is nested too deeply");
                } else if (!inRecord) {
                    bytes.startRecord();
                    inRecord = isRecord(element);
                    cellsOfRow = 0;
                    hold(isSheet ? 0 : HEAP_BYTES_A_TEXT);
                }
                if (depth < leftOutFrom && !start(element, xml, copy)) {
                    leftOutFrom = depth;
                }
                inText = element.equals("v") || element.equals("t");
            } else if (event == XMLStreamConstants.END_ELEMENT) {
                String element = xml.getLocalName();
                if (depth < leftOutFrom) {
                    end(element, copy);
                }
                leftOutFrom = depth == leftOutFrom ? Integer.MAX_VALUE : leftOutFrom;
                inRecord &= !isRecord(element);
                inText = false;
                if (--depth == 0 || element.equals("sheetData")) {
                    return;
                }
            } else if (inText && depth < leftOutFrom && event != XMLStreamConstants.COMMENT && xml.hasText()) {
                copy.writeCharacters(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
                hold(isSheet ? 0 : 2L * xml.getTextLength());
                if (cellType.equals("s")) {
                    textNumber.append(xml.getTextCharacters(), xml.getTextStart(), xml.getTextLength());
                }
            }
        }
    }

    /** Begins an element's copy, or returns false if its content is left out. */
    private boolean start(String element, XMLStreamReader xml, XMLStreamWriter copy)
            throws XMLStreamException, IOException {
        switch (element) {
            case "rPh", "dxfs", "extLst" -> {
                return false;
            }
            case "f" -> {
                copy.writeStartElement(element);
                copy.writeCharacters(cellType);
                copy.writeEndElement();
                return false;
            }
            case "c" -> startCell(xml, copy);
            default -> {
                sharedTexts += element.equals("si") ? 1 : 0;
                copy.writeStartElement(element);
                copyAttributes(element, xml, copy);
            }
        }
        return true;
    }

    private void startCell(XMLStreamReader xml, XMLStreamWriter copy) throws XMLStreamException, IOException {
        String place = xml.getAttributeValue(null, "r");
        String style = xml.getAttributeValue(null, "s");
        String type = xml.getAttributeValue(null, "t");
        if (++cellsOfRow > MOST_CELLS || (place != null && !address.reset(place).matches())) {
            throw new IOException("a cell is outside the sheet");
        }
        cellType = type == null ? "n" : type.equals("d") ? "str" : type;
        copy.writeStartElement("c");
        if (place != null) {
            copy.writeAttribute("r", place);
        }
        if (style != null) {
            copy.writeAttribute("s", style);
        }
        if (type != null) {
            copy.writeAttribute("t", cellType);
        }
    }

    private static void copyAttributes(String element, XMLStreamReader xml, XMLStreamWriter copy)
            throws XMLStreamException {
        for (int i = 0; i < xml.getAttributeCount(); i++) {
            String attribute = xml.getAttributeLocalName(i);
            String namespace = xml.getAttributeNamespace(i);
            if (namespace == null || namespace.isEmpty()) {
                if (!element.equals("row") || attribute.equals("r")) {
                    copy.writeAttribute(attribute, xml.getAttributeValue(i));
                }
            } else if (element.equals("sheet") && attribute.equals("id")) {
                copy.writeNamespace("r", RELATIONSHIPS);
                copy.writeAttribute("r", RELATIONSHIPS, attribute, xml.getAttributeValue(i));
            }
        }
    }

    private void end(String element, XMLStreamWriter copy) throws XMLStreamException {
        copy.writeEndElement();
        if (!textNumber.isEmpty()) {
            highestTextNumber = Math.max(highestTextNumber, NumberUtils.toLong(textNumber.toString(), -1));
            textNumber.setLength(0);
        }
        cellType = element.equals("c") ? "" : cellType;
    }

    private void hold(long bytes) {
        heapBytes += bytes;
        if (bytes > 0 && heapBytes > mostHeapBytes) {
            throw new DataException("Cannot read " + name + ": its texts need more than a third of the heap, which is"
                    + " the limit. Give Java more with -Xmx, or save the sheet as CSV.");
        }
    }

    private static boolean isRecord(String element) {
        return element.equals("row") || element.equals("si");
    }

    /** Refuses a row, a shared text or any other element that would fill the memory. */
    private final class RecordBytes extends ProxyInputStream {
        private long count;

        RecordBytes(InputStream in) {
            super(CloseShieldInputStream.wrap(in));
        }

        void startRecord() {
            count = 0;
        }

        @Override
        protected void afterRead(int read) {
            count += read;
            if (count > Limits.RECORD_SIZE) {
                throw new DataException("Cannot read " + name + ": a row or a text is past the limit of "
                        + Limits.RECORD_SIZE + " bytes");
            }
        }
    }
}
