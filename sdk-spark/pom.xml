<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.tapline</groupId>
    <artifactId>tapline-parent</artifactId>
    <version>0.1.0</version>
  </parent>

  <artifactId>tapline-spark</artifactId>
  <name>Tapline for Spark</name>
  <description>Runs a sync on Spark, and offers taps and targets as DataFrames and SQL tables.</description>

  <properties>
    <module.name>dev.tapline.spark</module.name>
  </properties>

  <!-- Spark's own versions, so that the tests see the class path of a real cluster. -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>com.fasterxml.jackson</groupId>
        <artifactId>jackson-bom</artifactId>
        <version>2.21.2</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
      <dependency>
        <groupId>commons-io</groupId>
        <artifactId>commons-io</artifactId>
        <version>2.22.0</version>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <dependency>
      <groupId>dev.tapline</groupId>
      <artifactId>tapline-core</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>4.3.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>dev.tapline</groupId>
      <artifactId>tapline-redshift</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tapline</groupId>
      <artifactId>tapline-postgres</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tapline</groupId>
      <artifactId>tapline-td</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tapline</groupId>
      <artifactId>tapline-testkit</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <classpathDependencyExcludes>org.slf4j:slf4j-simple</classpathDependencyExcludes>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
            <!-- For Kryo. spark-submit passes these by itself. -->
            <JDK_JAVA_OPTIONS>--add-opens=java.base/java.nio=ALL-UNNAMED --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/java.lang.invoke=ALL-UNNAMED --add-opens=java.base/sun.util.calendar=ALL-UNNAMED</JDK_JAVA_OPTIONS>
          </environmentVariables>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <!-- For the bundle's test, which starts a Spark that has nothing of Tapline's. -->
          <execution>
            <id>spark-jars</id>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>compile</includeScope>
              <excludeGroupIds>dev.tapline,io.github.resilience4j,org.jspecify</excludeGroupIds>
              <excludeArtifactIds>commons-csv</excludeArtifactIds>
              <outputFile>${project.build.directory}/spark-jars.txt</outputFile>
              <silent>true</silent>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
