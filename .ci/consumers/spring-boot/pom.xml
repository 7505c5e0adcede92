<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>example</groupId>
    <artifactId>consumers</artifactId>
    <version>1</version>
  </parent>
  <artifactId>spring-boot</artifactId>

  <properties>
    <boot.version>3.5.16</boot.version>
  </properties>

  <!-- Overrides Tapline's versions of Jackson, HikariCP, pgjdbc, slf4j and HttpClient. -->
  <dependencyManagement>
    <dependencies>
      <dependency>
        <groupId>org.springframework.boot</groupId>
        <artifactId>spring-boot-dependencies</artifactId>
        <version>${boot.version}</version>
        <type>pom</type>
        <scope>import</scope>
      </dependency>
    </dependencies>
  </dependencyManagement>

  <dependencies>
    <!-- Without Boot's logging, so that .ci/shipping would notice a back end that Tapline brought in. -->
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter</artifactId>
      <exclusions>
        <exclusion>
          <groupId>org.springframework.boot</groupId>
          <artifactId>spring-boot-starter-logging</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-jdbc</artifactId>
    </dependency>
    <dependency>
      <groupId>org.springframework.boot</groupId>
      <artifactId>spring-boot-starter-actuator</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tapline</groupId>
      <artifactId>tapline-postgres</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tapline</groupId>
      <artifactId>tapline-redshift</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tapline</groupId>
      <artifactId>tapline-td</artifactId>
    </dependency>
  </dependencies>
</project>
